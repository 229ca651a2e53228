//! Measures and analyses a variant: AES with a cheaper matrix that leaves one byte out of each sum.

use blockciphers::describe::{Matrix, Rijndael, Shape};
use blockciphers::{Backend, Cipher, CipherInfo, Mode, Status};
use costbench::{Case, Effort, Format, Op, Record};

enum Sparse {}

impl Shape for Sparse {
    type Block = [u8; 16];
    const ROWS: usize = 4;
    const COLUMNS: usize = 4;
    const SHIFTS: &[usize] = &[0, 1, 2, 3];
    const MATRIX: Matrix = Matrix::rotating_right(&[2, 1, 1, 0]);
}

static SPARSE: CipherInfo = Cipher::<Rijndael<Sparse, 16, 10>>::info("sparse", Status::Research);

fn main() -> anyhow::Result<()> {
    let ciphers = [&SPARSE, &CipherInfo::all()[0]];
    let cases = ciphers
        .map(|cipher| Case::new(cipher, Mode::Ctr, Op::Encrypt, 4096).on(Backend::Bitsliced));
    let mut record = Record::new();
    record.measurements = costbench::measure("variant", &cases, Effort::samples(21))?;
    for cipher in ciphers {
        record.analyses.push(costbench::analyze(cipher, None)?);
    }
    record.finish();
    print!("{}", costbench::render(&record, Format::Text)?);
    Ok(())
}
