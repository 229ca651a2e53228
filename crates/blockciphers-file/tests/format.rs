//! Round trips, every kind of damage, and the files that every later version must open.

use blockciphers::CipherInfo;
use blockciphers_file::{Decryptor, Encryptor, Error, Secret, Settings};
use sha2::{Digest, Sha256};
use std::io::{self, Read};

const HEADER: usize = 128;
const SEGMENT: usize = 1024;
/// Each with the length of its tags.
const SCHEMES: [(&str, usize); 2] = [("aes-256", 16), ("seed", 32)];

fn secret() -> Secret {
    Secret::password("pässword").unwrap()
}

fn message(len: usize) -> Vec<u8> {
    (0..len).map(|i| (i % 251) as u8).collect()
}

fn encryptor(cipher: &str, secret: &Secret) -> Encryptor {
    let mut settings = Settings::default();
    (settings.cipher, settings.allow_insecure) = (CipherInfo::from_name(cipher).unwrap(), true);
    (settings.segment_len, settings.memory_kib, settings.passes, settings.lanes) =
        (SEGMENT as u32, 8, 1, 1);
    Encryptor::new(secret, &settings).unwrap().threads(3.try_into().unwrap())
}

fn encrypt(cipher: &str, secret: &Secret, message: &[u8]) -> Vec<u8> {
    let mut file = Vec::new();
    assert_eq!(
        encryptor(cipher, secret).encrypt(message, &mut file).unwrap().bytes,
        message.len() as u64
    );
    file
}

/// Whatever happens, only a genuine start of the message may be written.
fn decrypt(file: &[u8], secret: &Secret) -> Result<usize, Error> {
    let mut output = Vec::new();
    let result =
        Decryptor::new(file)?.unlock(secret)?.threads(4.try_into().unwrap()).decrypt(&mut output);
    assert_eq!(output, message(output.len()));
    result.map(|_| output.len())
}

#[test]
fn every_cipher_and_length_comes_back() {
    for cipher in CipherInfo::all() {
        for len in [0, 1, SEGMENT - 1, SEGMENT, SEGMENT + 1, 9 * SEGMENT] {
            assert_eq!(
                decrypt(&encrypt(cipher.name(), &secret(), &message(len)), &secret()).unwrap(),
                len
            );
        }
    }
}

#[test]
fn no_two_files_or_segments_share_a_keystream() {
    for (cipher, tag) in SCHEMES {
        let [a, b] = [(); 2].map(|()| encrypt(cipher, &secret(), &[0; 2 * SEGMENT]));
        assert_ne!(a[HEADER..][..16], b[HEADER..][..16]);
        assert_ne!(a[HEADER..][..16], a[HEADER + SEGMENT + tag..][..16]);
    }
}

#[test]
fn any_changed_byte_is_damage_and_never_a_wrong_key() {
    for (cipher, _) in SCHEMES {
        let file = encrypt(cipher, &secret(), &message(SEGMENT + 40));
        for position in 0..file.len() {
            let mut damaged = file.clone();
            damaged[position] ^= 1 << (position % 8);
            let error = decrypt(&damaged, &secret()).unwrap_err();
            assert!(error.to_string().contains("damaged"), "byte {position}: {error}");
        }
    }
}

#[test]
fn truncation_reordering_and_trailing_bytes_are_refused() {
    for ((cipher, tag), len) in
        SCHEMES.into_iter().flat_map(|scheme| [(scheme, 2 * SEGMENT), (scheme, 2 * SEGMENT + 9)])
    {
        let (file, full) = (encrypt(cipher, &secret(), &message(len)), SEGMENT + tag);
        for len in (0..file.len()).step_by(37).chain([HEADER, file.len() - 1]) {
            assert!(decrypt(&file[..len], &secret()).unwrap_err().to_string().contains("damaged"));
        }
        assert!(matches!(decrypt(&file[..HEADER + full], &secret()), Err(Error::Truncated)));
        let mut swapped = file.clone();
        swapped[HEADER..][..2 * full].rotate_left(full);
        assert!(matches!(decrypt(&swapped, &secret()), Err(Error::DamagedSegment(0))));
        let without_second = [&file[..HEADER + full], &file[HEADER + 2 * full..]].concat();
        assert!(matches!(decrypt(&without_second, &secret()), Err(Error::DamagedSegment(1))));
        for extra in [1, full - (file.len() - HEADER) % full, 3 * full] {
            assert!(matches!(
                decrypt(&[&file[..], &vec![0; extra]].concat(), &secret()),
                Err(Error::DamagedSegment(2))
            ));
        }
    }
}

#[test]
fn a_segment_is_bound_to_more_than_the_low_byte_of_its_index() {
    let (mut file, full) = (encrypt("aes-256", &secret(), &message(257 * SEGMENT)), SEGMENT + 16);
    file.copy_within(HEADER..HEADER + full, HEADER + 256 * full);
    assert!(matches!(decrypt(&file, &secret()), Err(Error::DamagedSegment(256))));
}

/// The format uses NFC. NFKC would make these two the same, and stored files would no longer open.
#[test]
fn a_ligature_in_a_password_is_not_its_letters() {
    let password = |text| Secret::password(text).unwrap();
    let file = encrypt("aes-256", &password("\u{fb01}sh"), &message(5));
    assert!(matches!(decrypt(&file, &password("fish")), Err(Error::WrongKey)));
}

#[test]
fn the_whole_password_and_the_token_both_count() {
    let both = |password: &str, byte| Secret::password_and_token(password, &[byte; 64]).unwrap();
    let long = "é".repeat(200);
    let file = encrypt("aes-256", &both(&long, 1), &message(5));
    assert_eq!(decrypt(&file, &both(&"e\u{301}".repeat(200), 1)).unwrap(), 5);
    assert!(matches!(decrypt(&file, &both(&(long.clone() + "x"), 1)), Err(Error::WrongKey)));
    assert!(matches!(decrypt(&file, &both(&long, 2)), Err(Error::WrongKey)));
    assert!(matches!(
        decrypt(&file, &secret()),
        Err(Error::OtherSecrets { password: true, token: true })
    ));
    assert!(Secret::password("").is_err() && Secret::token(&[0; 31]).is_err());
}

#[test]
fn a_forged_header_cannot_ask_for_absurd_resources() {
    let forge = |offset: usize, value: u32| {
        let mut file = encrypt("aes-256", &secret(), &[]);
        file[offset..][..4].copy_from_slice(&value.to_be_bytes());
        let checksum = Sha256::digest(&file[..112]);
        file[112..HEADER].copy_from_slice(&checksum[..16]);
        file
    };
    for (offset, least, most) in [(32, 1024, 16 << 20), (36, 8, 2 << 20), (40, 1, 16), (44, 1, 16)]
    {
        for value in [0, least - 1, most + 1, u32::MAX] {
            let file = forge(offset, value);
            assert!(matches!(Decryptor::new(&file[..]), Err(Error::OutOfRange { .. })));
        }
    }
    assert!(matches!(decrypt(&forge(32, 2048), &secret()), Err(Error::WrongKey)));
}

#[test]
fn failing_streams_stop_every_thread() {
    let mut disk = [0; 5000];
    let full = encryptor("aes-256", &secret()).encrypt(io::repeat(0), &mut disk[..]);
    assert!(matches!(full, Err(Error::Write(_))));

    struct Broken;
    impl Read for Broken {
        fn read(&mut self, _: &mut [u8]) -> io::Result<usize> {
            Err(io::Error::other("broken"))
        }
    }
    let mut file = io::Cursor::new(Vec::new());
    let result =
        encryptor("aes-256", &secret()).encrypt((&message(3000)[..]).chain(Broken), &mut file);
    assert!(matches!(result, Err(Error::Read(_))));
    assert!(matches!(decrypt(file.get_ref(), &secret()), Err(Error::Truncated)));
}

/// Version 1. Never regenerate these.
#[test]
fn fixtures_open() {
    let secret = Secret::password_and_token("pässword", &message(64)).unwrap();
    for cipher in
        ["aes-256", "aes-128", "seed", "rijndael192-k192", "aes-k512", "aes512-k512", "bmc-aes-128"]
    {
        let file = std::fs::read(format!("tests/fixtures/v1-{cipher}.enc")).unwrap();
        assert_eq!(decrypt(&file, &secret).unwrap(), 1100, "{cipher}");
    }
}

#[test]
fn a_broken_cipher_must_be_asked_for_twice_but_always_decrypts() {
    let (secret, mut settings) = (Secret::token(&[1; 32]).unwrap(), Settings::default());
    settings.cipher = "aes512-k128".parse().unwrap();
    assert!(matches!(
        Encryptor::new(&secret, &settings),
        Err(Error::InsecureCipher("aes512-k128"))
    ));
    let (file, mut plaintext) = (encrypt("aes512-k128", &secret, b"old data"), Vec::new());
    Decryptor::new(&file[..]).unwrap().unlock(&secret).unwrap().decrypt(&mut plaintext).unwrap();
    assert_eq!(plaintext, b"old data");
}

#[test]
fn a_key_refuses_a_header_that_costs_more_than_the_default() {
    for (memory_kib, passes) in [(2_u32 << 20, 1_u32), ((64 << 10) + 1, 1), (64 << 10, 4)] {
        let mut file = encrypt("aes-256", &Secret::key(&[1; 32]), &[]);
        file[36..44].copy_from_slice([memory_kib, passes].map(u32::to_be_bytes).as_flattened());
        let checksum = Sha256::digest(&file[..112]);
        file[112..HEADER].copy_from_slice(&checksum[..16]);
        let error = decrypt(&file, &Secret::key(&[1; 32])).unwrap_err();
        assert!(error.to_string().contains("Secret::token"), "{error}");
    }
}

#[test]
fn a_token_of_zeros_encrypts_nothing() {
    let with_password = Secret::password_and_token("word", &[0; 64]).unwrap();
    for blank in [Secret::key(&[0; 32]), Secret::token(&[0; 32]).unwrap(), with_password] {
        let error = Encryptor::new(&blank, &Settings::default()).err().unwrap();
        assert!(error.to_string().contains("all zeros"));
    }
}
