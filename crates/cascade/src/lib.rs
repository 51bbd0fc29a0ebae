//! Cascade training with stage goals and hard-negative mining, for any kind of sample.
