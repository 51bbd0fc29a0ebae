//! Haar and LBP cascade detectors: scanning, training and OpenCV's formats.
