//! Measures Wigeon beside its peers.
