//! Runs boardbench scenarios: simulation, human, referee and results.
