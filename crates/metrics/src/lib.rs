//! Error rates from labelled scores: FAR, FRR, ROC, EER, costs and calibration.
