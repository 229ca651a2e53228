//! Base64 in constant memory.

use data_encoding::{BASE64, BASE64_NOPAD};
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
            let (encoding, len) = if has_ended {
                (&BASE64_NOPAD, self.symbols.len())
            } else {
                (&BASE64, self.symbols.len() / 4 * 4)
            };
            let decoded = encoding.decode(&self.symbols[..len]);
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

/// Writes base64, or else passes the bytes on.
pub struct Writer<'a> {
    output: &'a mut dyn Write,
    /// Less than a line, if it encodes.
    pending: Option<Vec<u8>>,
}

impl<'a> Writer<'a> {
    pub fn new(output: &'a mut dyn Write, encodes: bool) -> Self {
        Self { output, pending: encodes.then(Vec::new) }
    }

    pub fn finish(self) -> io::Result<()> {
        self.output.write_all(lines(&self.pending.unwrap_or_default()).as_bytes())
    }
}

fn lines(bytes: &[u8]) -> String {
    bytes.chunks(LINE_BYTES).map(|line| BASE64.encode(line) + "\n").collect()
}

impl Write for Writer<'_> {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        let Some(pending) = &mut self.pending else { return self.output.write(bytes) };
        let taken = &bytes[..bytes.len().min(1 << 20)];
        pending.extend_from_slice(taken);
        let whole = pending.len() / LINE_BYTES * LINE_BYTES;
        self.output.write_all(lines(pending.drain(..whole).as_slice()).as_bytes())?;
        Ok(taken.len())
    }

    fn flush(&mut self) -> io::Result<()> {
        self.output.flush()
    }
}
