//! The rules, the VCF solver and the engines, from outside.

mod engines;
mod games;
mod outside_data;
mod puzzles;
mod replay;
mod vcf;
