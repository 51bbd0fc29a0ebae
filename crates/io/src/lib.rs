//! Reading tables and score lists: CSV as people save it, and .npy.
