//! The C functions, on buffers that are null or lie anywhere in one allocation.
#![no_main]

use blockciphers::{CipherInfo, Mode, Padding};
use blockciphers_ffi::{
    Context, Status, blockciphers_decrypt, blockciphers_encrypt, blockciphers_init,
};
use std::ffi::CString;

libfuzzer_sys::fuzz_target!(|input: ([u8; 3], bool, [Option<u8>; 5], [u8; 5])| {
    let ([cipher, mode, padding], encrypt, offsets, lengths) = input;
    let [cipher, mode, padding] = [
        CipherInfo::all()[usize::from(cipher) % 26].name(),
        Mode::ALL[usize::from(mode) % Mode::ALL.len()].name(),
        Padding::ALL[usize::from(padding) % Padding::ALL.len()].name(),
    ]
    .map(|name| CString::new(name).unwrap());
    let before: Vec<u8> = (0..2048).map(|i| (i % 251) as u8).collect();
    let mut memory = before.clone();
    let (start, offsets) =
        (memory.as_mut_ptr(), offsets.map(|offset| offset.map(|offset| 7 * usize::from(offset))));
    let [key, iv, aad, input, output] = offsets
        .map(|offset| offset.map_or(std::ptr::null_mut(), |offset| start.wrapping_add(offset)));
    let ([key_len, iv_len, aad_len, input_len, capacity], mut len) = (lengths.map(usize::from), 0);
    let call = if encrypt { blockciphers_encrypt } else { blockciphers_decrypt };
    // SAFETY: every pointer is null, or has its length in bytes behind it.
    let status = unsafe {
        let mut context: Context = std::mem::zeroed();
        blockciphers_init(
            &mut context,
            cipher.as_ptr(),
            mode.as_ptr(),
            padding.as_ptr(),
            std::ptr::null(),
            key,
            key_len,
        );
        call(&context, iv, iv_len, aad, aad_len, input, input_len, output, capacity, &mut len)
    };
    assert!(status != Status::Ok || len <= capacity);
    let writable = offsets[4].map_or(0..0, |offset| offset..offset + capacity);
    assert!((0..before.len()).all(|i| writable.contains(&i) || memory[i] == before[i]));
});
