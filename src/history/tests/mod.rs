#![cfg(unix)]

mod agents;
mod people;
mod session;
mod steps;
