//! Every backend against `reference`, over cipher, mode, length, alignment and split.
#![no_main]

use blockciphers::{AnyCipher, AnyMode, Backend, Cbc, Cfb, CipherInfo, Ctr, Mode, Ofb, Padding};

libfuzzer_sys::fuzz_target!(|input: ([u8; 4], [u16; 2], &[u8])| {
    let ([cipher, mode, padding, offset], [len, split], seed) = input;
    let bytes = |skip, len| -> Vec<u8> {
        seed.iter().chain(&[0xff]).copied().cycle().skip(skip).take(len).collect()
    };
    let cipher = &CipherInfo::all()[usize::from(cipher) % CipherInfo::all().len()];
    let (mode, padding) =
        (Mode::ALL[usize::from(mode) % 8], Padding::ALL[usize::from(padding) % 5]);
    let (offset, len) = (usize::from(offset % 32), usize::from(len) % 5000);
    let (key, iv) = (bytes(64, mode.key_len(cipher)), bytes(0, mode.iv_len(cipher)));
    let run = |backend| {
        let keyed = AnyMode::new(cipher, mode, padding, &key, backend)?;
        let mut buffer = bytes(0, offset + len + 64);
        let ciphertext = keyed.encrypt(&iv, &[], &mut buffer[offset..], len)?;
        Ok::<_, blockciphers::Error>((
            ciphertext.to_vec(),
            keyed.decrypt(&iv, &[], ciphertext)?.to_vec(),
        ))
    };
    let expected = run(Backend::Reference);
    for backend in cipher.backends().skip(1) {
        assert_eq!(run(backend), expected, "{backend}");
        let (Ok((ciphertext, _)), Padding::None) = (&expected, padding) else { continue };
        let Ok(keyed) = AnyCipher::new(cipher, &key, backend) else { continue };
        let (mut data, split) = (bytes(offset, len), usize::from(split) % (len + 1));
        let split = if mode == Mode::Cbc { split - split % cipher.block_len() } else { split };
        let pieces = <[_; 2]>::from(data.split_at_mut(split));
        match (
            mode,
            Cbc::try_new(&keyed, &iv),
            Cfb::try_new(&keyed, &iv),
            Ofb::try_new(&keyed, &iv),
            Ctr::try_new(&keyed, &iv),
        ) {
            (Mode::Cbc, Ok(mut cbc), ..) => pieces.map(|piece| cbc.encrypt(piece).unwrap()),
            (Mode::Cfb, _, Ok(mut cfb), ..) => pieces.map(|piece| cfb.encrypt(piece)),
            (Mode::Ofb, .., Ok(mut ofb), _) => pieces.map(|piece| ofb.apply_keystream(piece)),
            (Mode::Ctr, .., Ok(mut ctr)) => pieces.map(|piece| ctr.apply_keystream(piece)),
            _ => continue,
        };
        assert_eq!(&data, ciphertext, "{backend} in pieces");
    }
});
