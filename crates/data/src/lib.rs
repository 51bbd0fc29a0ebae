//! Labelled samples in memory, stratified splits and byte binning.
