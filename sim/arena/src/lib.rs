//! Gomoku away from the gantry: engine matches, the Gomocup protocol and game files.
