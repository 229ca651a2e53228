//! The matrices of MixColumns.

use crate::field::AES;

/// The most rows or columns that a state can have.
pub const MAX_DIMENSION: usize = 8;

/// A square matrix over GF(2⁸) modulo 0x11B, with at most eight rows.
///
/// ```
/// use blockciphers::describe::Matrix;
///
/// let inverse = Matrix::rotating_right(&[2, 3, 1, 1]).inverse().unwrap();
/// assert_eq!(inverse.row(0), [0x0e, 0x0b, 0x0d, 0x09]);
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Matrix {
    size: usize,
    entries: [[u8; MAX_DIMENSION]; MAX_DIMENSION],
}

impl Matrix {
    /// The matrix with these rows.
    pub const fn from_rows<const N: usize>(rows: &[[u8; N]; N]) -> Self {
        const { assert!(N <= MAX_DIMENSION, "a matrix has at most 8 rows") };
        let entries = const_array![[0; MAX_DIMENSION]; MAX_DIMENSION, |row| {
            const_array![0; MAX_DIMENSION, |i| if row < N && i < N { rows[row][i] } else { 0 }]
        }];
        Self { size: N, entries }
    }

    /// Each row is the one above, rotated right, as in AES.
    pub const fn rotating_right<const N: usize>(first: &[u8; N]) -> Self {
        Self::from_rows(&const_array![[0; N]; N, |row| {
            const_array![0; N, |i| first[(i + N - row) % N]]
        }])
    }

    /// Each row is the one above, rotated left, as in AES-512.
    pub const fn rotating_left<const N: usize>(first: &[u8; N]) -> Self {
        Self::from_rows(
            &const_array![[0; N]; N, |row| const_array![0; N, |i| first[(i + row) % N]]],
        )
    }

    /// The number of rows, and of columns.
    pub const fn size(&self) -> usize {
        self.size
    }

    /// The entries of one row; none if there is no such row.
    #[inline(always)]
    pub const fn row(&self, row: usize) -> &[u8] {
        if row < self.size { self.entries[row].split_at(self.size).0 } else { &[] }
    }

    /// The inverse, unless the matrix is singular.
    #[inline]
    pub const fn inverse(&self) -> Option<Self> {
        // Gauss–Jordan elimination on the matrix with the identity beside it.
        const WIDTH: usize = 2 * MAX_DIMENSION;
        let size = self.size;
        let mut rows = const_array![[0; WIDTH]; MAX_DIMENSION, |row| const_array![0; WIDTH, |i| {
            if i < size { self.entries[row][i] } else { (row < size && i == size + row) as u8 }
        }]];
        let mut column = 0;
        while column < size {
            let mut found = column;
            while rows[found][column] == 0 {
                found += 1;
                if found == size {
                    return None;
                }
            }
            let scale = AES.invert(rows[found][column]);
            let pivot = const_array![0; WIDTH, |i| AES.mul(scale, rows[found][i])];
            rows[found] = rows[column];
            rows = const_array![[0; WIDTH]; MAX_DIMENSION, |row| {
                const_array![0; WIDTH, |i| rows[row][i] ^ AES.mul(rows[row][column], pivot[i])]
            }];
            rows[column] = pivot;
            column += 1;
        }
        let entries = const_array![[0; MAX_DIMENSION]; MAX_DIMENSION, |row| {
            const_array![0; MAX_DIMENSION, |i| rows[row][size + i]]
        }];
        Some(Self { size, entries })
    }

    /// Zero outside the matrix.
    pub(crate) const fn entry(&self, row: usize, column: usize) -> u8 {
        self.entries[row][column]
    }

    pub(crate) const fn squared(&self) -> Self {
        let entries = const_array![[0; MAX_DIMENSION]; MAX_DIMENSION, |row| {
            const_array![0; MAX_DIMENSION, |i| {
                self.multiply_row(row, &const_array![0; MAX_DIMENSION, |k| self.entries[k][i]])
            }]
        }];
        Self { size: self.size, entries }
    }

    /// A mask of the entries in a row that have `bit` set.
    pub(crate) const fn columns_with_bit(&self, row: usize, bit: usize) -> u8 {
        let bits = u64::from_le_bytes(self.entries[row]) >> bit & 0x0101_0101_0101_0101;
        (bits.wrapping_mul(0x0102_0408_1020_4080) >> 56) as u8
    }

    /// The width of the largest entry.
    pub(crate) const fn coefficient_bits(&self) -> usize {
        let (mut all, mut i) = (0, 0);
        while i < MAX_DIMENSION * MAX_DIMENSION {
            all |= self.entries[i / MAX_DIMENSION][i % MAX_DIMENSION];
            i += 1;
        }
        (u8::BITS - all.leading_zeros()) as usize
    }

    /// One byte of the product with a column. Constant-time in `column`.
    #[inline(always)]
    pub(crate) const fn multiply_row(&self, row: usize, column: &[u8]) -> u8 {
        let mut sum = 0;
        let mut i = 0;
        while i < self.size {
            sum ^= AES.mul(self.entries[row][i], column[i]);
            i += 1;
        }
        sum
    }
}
