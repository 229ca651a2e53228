//! Base64 in constant memory.

use crate::data::value::either_base64;
use data_encoding::{BASE64, BASE64URL_NOPAD};
use encoding_rs_io::{DecodeReaderBytes, DecodeReaderBytesBuilder};
use std::collections::VecDeque;
use std::io::{self, Read, Write};

/// The bytes in a line of 64 characters, as OpenSSL writes them.
const LINE_BYTES: usize = 48;

/// Takes any line length and line end, with or without the padding and a byte order mark.
pub struct Reader<R> {
    text: DecodeReaderBytes<R, Vec<u8>>,
    symbols: Vec<u8>,
    decoded: VecDeque<u8>,
}

impl<R: Read> Reader<R> {
    pub fn new(input: R) -> Self {
        let text = DecodeReaderBytesBuilder::new().strip_bom(true).build(input);
        Self { text, symbols: Vec::new(), decoded: VecDeque::new() }
    }
}

impl<R: Read> Read for Reader<R> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        while self.decoded.is_empty() {
            let has_ended = self.text.by_ref().take(1 << 16).read_to_end(&mut self.symbols)? == 0;
            self.symbols.retain(|symbol| !symbol.is_ascii_whitespace());
            let len = if has_ended { self.symbols.len() } else { self.symbols.len() / 4 * 4 };
            let decoded = either_base64((!has_ended).then_some('=')).decode(&self.symbols[..len]);
            self.decoded = decoded
                .map_err(|error| io::Error::other(format!("it is not base64: {}", error.kind)))?
                .into();
            self.symbols.drain(..len);
            if has_ended {
                break;
            }
        }
        self.decoded.read(buffer)
    }
}

/// How the output is written.
#[derive(Clone, Copy, PartialEq)]
pub enum Form {
    Bytes,
    Lines,
    UrlSafe,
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
        self.output.write_all(if self.form == Form::UrlSafe { b"\n" } else { b"" })
    }

    fn encode(&mut self, len: usize) -> io::Result<()> {
        let bytes = self.pending.drain(..len);
        let text = match self.form {
            Form::UrlSafe => BASE64URL_NOPAD.encode(bytes.as_slice()),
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
