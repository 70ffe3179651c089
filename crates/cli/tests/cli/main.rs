//! Tests that run the real `wigeon` program.

mod check;
mod cook;
mod fmt;
mod merge;
mod new;
mod pak;
mod run;
mod sandbox;
