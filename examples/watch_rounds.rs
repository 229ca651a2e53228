//! AES's state after each step of each round, for the example in FIPS 197.

use blockciphers::Aes128;
use blockciphers::describe::{AesShape, State, Step, round_keys};

fn main() -> Result<(), blockciphers::Error> {
    let key = 0x2b7e1516_28aed2a6_abf71588_09cf4f3c_u128.to_be_bytes();
    let mut block = 0x3243f6a8_885a308d_313198a2_e0370734_u128.to_be_bytes();
    let (mut state, mut keys) = (State::<AesShape>::new(block), [[0; 16]; 11]);
    round_keys::<AesShape>(&key, &mut keys)?;
    state.add_round_key(&keys[0]);
    for (round, key) in keys.iter().enumerate().skip(1) {
        let steps = [Step::SubBytes, Step::ShiftRows, Step::MixColumns];
        for step in steps.into_iter().take(if round < 10 { 3 } else { 2 }) {
            state.apply(step);
            println!("round {round}, after {step:?}\n{state}\n");
        }
        state.add_round_key(key);
    }
    Aes128::new(&key).encrypt_block(&mut block);
    assert_eq!(state.block(), &block);
    Ok(())
}
