//! The gantry's ball hopper, as rigid bodies or as statistics.
