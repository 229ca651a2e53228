//! The smallest useful program for a microcontroller: AES-128-CTR. `cargo xtask size` measures it.
#![cfg_attr(target_os = "none", no_std, no_main)]

use blockciphers::{Aes128Enc, Ctr};
use core::hint::black_box;

fn main() {
    let cipher = Aes128Enc::new(black_box(&[0; 16]));
    Ctr::new(cipher, black_box(&[0; 16])).apply_keystream(black_box(&mut [0; 100][..]));
}

#[cfg(target_os = "none")]
#[allow(unsafe_code, reason = "the linker looks for this name")]
#[unsafe(no_mangle)]
extern "C" fn _start() -> ! {
    loop {
        main();
    }
}

#[cfg(target_os = "none")]
#[panic_handler]
fn panic(_: &core::panic::PanicInfo) -> ! {
    loop {}
}
