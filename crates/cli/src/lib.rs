//! The wigeon program: runs, cooks, checks and inspects games.
