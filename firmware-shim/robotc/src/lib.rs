//! A ROBOTC compiler and virtual machine.
