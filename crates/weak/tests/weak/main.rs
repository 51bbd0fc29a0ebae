//! The weak learners, as their users see them.

mod batch;
