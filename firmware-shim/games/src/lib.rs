//! Board-game rules and engines that need no allocator.
