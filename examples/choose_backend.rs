//! Asks which backend runs, lists the others, and opts in to a leaky one.

use blockciphers::{Backend, Error, Seed};

fn main() -> Result<(), Error> {
    let key = [7; 16];
    println!("The default here is {}", Seed::new(&key).backend());
    for backend in Seed::backends() {
        println!("{backend:10} constant-time: {}", backend.is_constant_time());
    }
    // Tables double SEED's speed in CBC encryption, and leak the key to whoever shares the cache.
    assert_eq!(Seed::with_backend(&key, Backend::Table)?.backend(), Backend::Table);
    Ok(())
}
