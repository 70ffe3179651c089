//! Tests that run the real `wigeon` program.

mod check;
mod fmt;
mod merge;
mod cook;
mod new;
mod pak;
mod run;
mod sandbox;
