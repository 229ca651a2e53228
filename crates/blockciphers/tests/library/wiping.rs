//! A dropped value holds nothing that depends on its key: no round key, hash key or mode state.
#![allow(unsafe_code)]

use crate::{info, noise};
use blockciphers::*;
use std::hint::black_box;
use std::mem::MaybeUninit;

/// The bytes of a value after it has been used, and then after it has been dropped.
fn remains<T>(build: impl FnOnce(&mut Option<T>)) -> [Vec<u8>; 2] {
    let mut memory = Box::new(MaybeUninit::<Option<T>>::zeroed());
    let read = |memory: &MaybeUninit<Option<T>>| {
        let start = black_box(memory.as_ptr().cast::<u8>());
        // SAFETY: the bytes are inside the allocation, which was zeroed.
        (0..size_of::<Option<T>>())
            .map(|index| unsafe { start.add(index).read_volatile() })
            .collect()
    };
    build(memory.write(None));
    let live = read(&memory);
    // SAFETY: it was just written, and is not used as a value again.
    unsafe { memory.assume_init_drop() };
    [live, read(&memory)]
}

/// Padding may hold any old bytes, so a secret is what a key alone decides: the same in two runs under
/// one key, and different under another.
#[track_caller]
fn check<T>(name: &str, build: impl Fn(&[u8], &mut Option<T>)) {
    let [first, other, again] = [1, 2, 1].map(|seed| remains(|slot| build(&noise(seed, 64), slot)));
    let secret_words = |stage: usize| {
        let words = first[stage].chunks(8).zip(other[stage].chunks(8)).zip(again[stage].chunks(8));
        let secret = (0..)
            .zip(words)
            .filter(|(_, ((first, other), again))| first == again && first != other);
        secret.map(|(index, _)| 8 * index).collect::<Vec<_>>()
    };
    assert!(secret_words(0).len() >= 2, "{name}: the search is blind");
    assert_eq!(secret_words(1), [0; 0], "{name}: these offsets of {}", first[1].len());
}

fn aes(key: &[u8]) -> Aes128 {
    Aes128::try_new(&key[..16]).unwrap()
}

#[test]
fn typed_keys_and_modes_are_wiped() {
    let (iv, data) = (&[1; 16], || [3; 37]);
    check("a cipher", |key, slot| *slot = Some(aes(key)));
    check("cbc", |key, slot| slot.insert(Cbc::new(aes(key), iv)).encrypt(&mut [3; 32]).unwrap());
    check("cfb", |key, slot| slot.insert(Cfb::new(aes(key), iv)).encrypt(&mut data()));
    check("cfb8", |key, slot| slot.insert(Cfb8::new(aes(key), iv)).encrypt(&mut data()));
    check("ofb", |key, slot| slot.insert(Ofb::new(aes(key), iv)).apply_keystream(&mut data()));
    check("ofb8", |key, slot| slot.insert(Ofb8::new(aes(key), iv)).apply_keystream(&mut data()));
    check("ctr", |key, slot| slot.insert(Ctr::new(aes(key), iv)).apply_keystream(&mut data()));
    check("cmac", |key, slot| _ = slot.insert(Cmac::new(aes(key))).update(&key[..37]));
    check("gcm", |key, slot| *slot = Some(Gcm::new(aes(key))));
    check("xts", |key, slot| *slot = Xts::<Aes256>::from_key(key).ok());
    check("hctr2", |key, slot| *slot = Hctr2::try_new(aes(key)).ok());
    check("adiantum", |key, slot| *slot = key.first_chunk().map(Adiantum::new));
}

#[test]
fn run_time_modes_and_streams_are_wiped() {
    let cipher = info("aes-256");
    for &mode in Mode::ALL {
        let new = |key: &[u8], slot: &mut _| {
            AnyMode::new_in(
                slot,
                cipher,
                mode,
                Padding::None,
                &key[..mode.key_len(cipher)],
                Backend::Auto,
            )
            .unwrap();
        };
        check(mode.name(), new);
        if matches!(mode, Mode::Cbc | Mode::Cfb | Mode::Ofb | Mode::Ctr | Mode::Gcm) {
            check(mode.name(), |key, slot| {
                let (mut keyed, iv) = (None, vec![1; mode.iv_len(cipher)]);
                new(key, &mut keyed);
                let stream =
                    keyed.as_ref().unwrap().stream_in(slot, Purpose::Encrypt, &iv).unwrap();
                stream.update(&key[..45], &mut [0; 64]).unwrap();
            });
        }
    }
}
