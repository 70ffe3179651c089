//! Tests that run the real `wigeon` program.

mod new;
mod pak;
mod run;
mod sandbox;
