//! Every backend against `reference`, over description, mode, length, alignment, split and batch.
#![no_main]

use blockciphers::{AnyMode, AnyStream, Backend, CipherInfo, Error, Mode, Padding};
use std::collections::HashMap;
use std::sync::{LazyLock, Mutex};

/// Keys need a description that lasts, so each is made once.
fn variant(shape: &'static CipherInfo, columns: u8, rounds: u8) -> Option<&'static CipherInfo> {
    type Made = HashMap<(&'static str, u8, u8), &'static CipherInfo>;
    static MADE: LazyLock<Mutex<Made>> = LazyLock::new(Mutex::default);
    let info = shape.variant(usize::from(columns) * shape.rows(), rounds.into())?;
    let mut made = MADE.lock().unwrap();
    Some(made.entry((shape.name(), columns, rounds)).or_insert_with(|| Box::leak(Box::new(info))))
}

fn in_pieces(
    mut stream: AnyStream,
    aad: &[u8],
    data: &[u8],
    piece_len: usize,
) -> Result<Vec<u8>, Error> {
    let (mut result, mut output) = (Vec::new(), vec![0; piece_len + AnyStream::MAX_FINISH_LEN]);
    aad.chunks(piece_len).try_for_each(|piece| stream.associate(piece))?;
    for (index, piece) in data.chunks(piece_len).enumerate() {
        output[..piece.len()].copy_from_slice(piece);
        result.extend_from_slice(match index % 3 {
            1 => stream.update_in_place(&mut output, piece.len())?,
            _ => stream.update(piece, &mut output)?,
        });
    }
    result.extend_from_slice(stream.finish(&mut output)?);
    Ok(result)
}

libfuzzer_sys::fuzz_target!(|input: ([u8; 6], [u16; 2], &[u8])| {
    let ([cipher, columns, rounds, mode, padding, offset], [len, split], seed) = input;
    let bytes = |skip, len| -> Vec<u8> {
        seed.iter().chain(&[0xff]).copied().cycle().skip(skip).take(len).collect()
    };
    let shape = &CipherInfo::all()[usize::from(cipher) % CipherInfo::all().len()];
    let cipher = variant(shape, columns % 64, rounds % 128).unwrap_or(shape);
    let mode = Mode::ALL[usize::from(mode) % Mode::ALL.len()];
    let padding = if mode.allows_padding() {
        Padding::ALL[usize::from(padding) % Padding::ALL.len()]
    } else {
        Padding::None
    };
    let longest =
        if matches!(mode, Mode::Cfb8 | Mode::Ofb8 | Mode::Kw | Mode::Kwp) { 300 } else { 5000 };
    let (offset, len, piece_len) =
        (usize::from(offset % 32), usize::from(len) % longest, usize::from(split) % 2000 + 1);
    let (key, iv) = (bytes(64, mode.key_len(cipher)), bytes(0, mode.iv_len(cipher)));
    let (aad, message) =
        (bytes(9, if mode.has_tag() { piece_len % 300 } else { 0 }), bytes(offset, len));
    let run = |backend| {
        let keyed = AnyMode::new(cipher, mode, padding, &key, backend)?;
        let mut buffer = bytes(0, offset + len + 64);
        let ciphertext = keyed.encrypt(&iv, &aad, &mut buffer[offset..], len)?.to_vec();
        let plaintext = keyed.decrypt(&iv, &aad, &mut ciphertext.clone()).unwrap().to_vec();
        assert!(plaintext == message || padding == Padding::Zero);
        assert_eq!(keyed.encrypt_into(&iv, &aad, &message, &mut buffer).unwrap(), ciphertext);
        assert_eq!(keyed.decrypt_into(&iv, &aad, &ciphertext, &mut buffer).unwrap(), plaintext);
        if let (Ok(encryptor), Ok(decryptor)) =
            (keyed.encryptor(&iv), keyed.unverified_decryptor(&iv))
        {
            assert_eq!(in_pieces(encryptor, &aad, &message, piece_len).unwrap(), ciphertext);
            assert_eq!(in_pieces(decryptor, &aad, &ciphertext, piece_len).unwrap(), plaintext);
        }
        // The bytes of a message are as good a ciphertext as any.
        let forged = keyed.decrypt(&iv, &aad, &mut message.clone()).map(|data| data.to_vec());
        let mut batch = ciphertext.clone();
        let messages = batch.chunks_mut(cipher.block_len() * (piece_len % 9 + 1));
        let batched =
            keyed.encrypt_batch(&mut messages.map(|data| (&iv[..], data)).collect::<Vec<_>>());
        Ok::<_, Error>((ciphertext, forged, batched.map(|()| batch)))
    };
    let expected = run(Backend::Reference);
    for backend in cipher.backends().skip(1) {
        assert_eq!(run(backend), expected, "{backend}");
    }
});
