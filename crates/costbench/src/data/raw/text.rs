//! Ciphertext as base64 or hex, in constant memory.

use crate::data::value::either_base64;
use data_encoding::{BASE64, BASE64URL_NOPAD, HEXLOWER, HEXLOWER_PERMISSIVE};
use encoding_rs_io::{DecodeReaderBytes, DecodeReaderBytesBuilder};
use std::collections::VecDeque;
use std::io::{self, Read, Write};

/// The bytes in a line of 64 characters, as OpenSSL writes them.
const LINE_BYTES: usize = 48;

/// Takes any line length and line end, with or without a byte order mark, and base64 with or without its padding.
pub struct Reader<R> {
    is_hex: bool,
    text: DecodeReaderBytes<R, Vec<u8>>,
    symbols: Vec<u8>,
    decoded: VecDeque<u8>,
}

impl<R: Read> Reader<R> {
    /// Reads hex, or else base64.
    pub fn new(input: R, is_hex: bool) -> Self {
        let text = DecodeReaderBytesBuilder::new().strip_bom(true).build(input);
        Self { is_hex, text, symbols: Vec::new(), decoded: VecDeque::new() }
    }
}

impl<R: Read> Read for Reader<R> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        while self.decoded.is_empty() {
            let has_ended = self.text.by_ref().take(1 << 16).read_to_end(&mut self.symbols)? == 0;
            let (decoded, len) =
                if self.is_hex { hex } else { base64 }(&mut self.symbols, has_ended)?;
            self.decoded = decoded.into();
            self.symbols.drain(..len);
            if has_ended {
                break;
            }
        }
        self.decoded.read(buffer)
    }
}

/// Decodes whole groups of symbols, and returns how many symbols that took.
fn base64(symbols: &mut Vec<u8>, has_ended: bool) -> io::Result<(Vec<u8>, usize)> {
    symbols.retain(|symbol| !symbol.is_ascii_whitespace());
    let len = if has_ended { symbols.len() } else { symbols.len() / 4 * 4 };
    let decoded = either_base64((!has_ended).then_some('=')).decode(&symbols[..len]);
    Ok((
        decoded.map_err(|error| io::Error::other(format!("it is not base64: {}", error.kind)))?,
        len,
    ))
}

/// The same for hex. Spaces, commas, `0x` and `\x` may stand between bytes, and a line may end anywhere.
pub fn hex(symbols: &mut Vec<u8>, has_ended: bool) -> io::Result<(Vec<u8>, usize)> {
    symbols.retain(|symbol| !b"\r\n".contains(symbol));
    let (mut digits, mut rest) = (Vec::new(), &symbols[..]);
    loop {
        rest = match rest {
            [b' ' | b'\t' | b',', rest @ ..] | [b'0' | b'\\', b'x' | b'X', rest @ ..] => rest,
            [high, low, rest @ ..] => {
                digits.extend([high, low]);
                rest
            }
            _ => break,
        };
    }
    let decoded =
        HEXLOWER_PERMISSIVE.decode(&digits).ok().filter(|_| !has_ended || rest.is_empty());
    let decoded =
        decoded.ok_or_else(|| io::Error::other("it is not hex with two digits for each byte"))?;
    Ok((decoded, symbols.len() - rest.len()))
}

/// How the ciphertext is written.
#[derive(Clone, Copy, PartialEq)]
pub enum Form {
    Bytes,
    Lines,
    UrlSafe,
    Hex,
}

pub struct Writer<'a> {
    output: &'a mut dyn Write,
    form: Form,
    /// Less than a line.
    pending: Vec<u8>,
}

impl<'a> Writer<'a> {
    pub fn new(output: &'a mut dyn Write, form: Form) -> Self {
        Self { output, form, pending: Vec::new() }
    }

    pub fn finish(mut self) -> io::Result<()> {
        self.encode(self.pending.len())?;
        self.output.write_all(if matches!(self.form, Form::UrlSafe | Form::Hex) {
            b"\n"
        } else {
            b""
        })
    }

    fn encode(&mut self, len: usize) -> io::Result<()> {
        let bytes = self.pending.drain(..len);
        let text = match self.form {
            Form::UrlSafe => BASE64URL_NOPAD.encode(bytes.as_slice()),
            Form::Hex => HEXLOWER.encode(bytes.as_slice()),
            _ => {
                bytes.as_slice().chunks(LINE_BYTES).map(|line| BASE64.encode(line) + "\n").collect()
            }
        };
        self.output.write_all(text.as_bytes())
    }
}

impl Write for Writer<'_> {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        if self.form == Form::Bytes {
            return self.output.write(bytes);
        }
        let taken = &bytes[..bytes.len().min(1 << 20)];
        self.pending.extend_from_slice(taken);
        self.encode(self.pending.len() / LINE_BYTES * LINE_BYTES)?;
        Ok(taken.len())
    }

    fn flush(&mut self) -> io::Result<()> {
        self.output.flush()
    }
}
