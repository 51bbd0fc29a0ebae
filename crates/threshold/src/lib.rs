//! Acceptance thresholds that adapt to a confidence value.
