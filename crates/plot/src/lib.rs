//! SVG figures of error rates, score distributions and adaptive thresholds.
