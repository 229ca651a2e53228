//! The few things that everything does to bytes.

/// `&slice[start..]`, `&slice[..end]` and `split_at`, for kernels. In a build for size those stay calls, because of
/// their panics' messages.
pub trait After<T> {
    fn after(&self, start: usize) -> &[T];
    fn after_mut(&mut self, start: usize) -> &mut [T];
    fn before(&self, end: usize) -> &[T];
    fn before_mut(&mut self, end: usize) -> &mut [T];

    #[inline(always)]
    fn cut(&self, middle: usize) -> (&[T], &[T]) {
        (self.before(middle), self.after(middle))
    }
}

#[allow(
    unsafe_code,
    reason = "`get` would leave a test for null wherever a hint has hidden the pointer"
)]
impl<T> After<T> for [T] {
    #[inline(always)]
    fn after(&self, start: usize) -> &[T] {
        assert!(start <= self.len());
        // SAFETY: that was checked.
        unsafe { self.get_unchecked(start..) }
    }

    #[inline(always)]
    fn after_mut(&mut self, start: usize) -> &mut [T] {
        assert!(start <= self.len());
        // SAFETY: that was checked.
        unsafe { self.get_unchecked_mut(start..) }
    }

    #[inline(always)]
    fn before(&self, end: usize) -> &[T] {
        assert!(end <= self.len());
        // SAFETY: that was checked.
        unsafe { self.get_unchecked(..end) }
    }

    #[inline(always)]
    fn before_mut(&mut self, end: usize) -> &mut [T] {
        assert!(end <= self.len());
        // SAFETY: that was checked.
        unsafe { self.get_unchecked_mut(..end) }
    }
}

/// `as_flattened`, which stays a call in a build for size too.
#[allow(unsafe_code)]
#[inline(always)]
pub fn flat<const N: usize>(arrays: &[[u8; N]]) -> &[u8] {
    // SAFETY: these are the same bytes.
    unsafe { core::slice::from_raw_parts(arrays.as_ptr().cast(), N * arrays.len()) }
}

/// Writes the first `N` bytes.
#[inline(always)]
fn put<const N: usize>(bytes: &mut [u8], value: [u8; N]) {
    let Some(place) = bytes.first_chunk_mut() else { unreachable!() };
    *place = value;
}

/// The first `N` bytes.
#[inline(always)]
pub fn array<const N: usize>(bytes: &[u8]) -> [u8; N] {
    match bytes.first_chunk() {
        Some(array) => *array,
        None => unreachable!(),
    }
}

/// At most 16 bytes as a little-endian number. Two loads that overlap cover any length, where a
/// copy would cost a call, and then a stall when its bytes are read back.
#[inline(always)]
pub fn zero_padded(bytes: &[u8]) -> u128 {
    let len = bytes.len();
    let (low, high) = match len {
        8.. => {
            let end = u64::from_le_bytes(array(bytes.after(len - 8)));
            (u64::from_le_bytes(array(bytes)), end >> (4 * (16 - len)) >> (4 * (16 - len)))
        }
        4.. => {
            let end = u64::from(u32::from_le_bytes(array(bytes.after(len - 4))));
            (u64::from(u32::from_le_bytes(array(bytes))) | end << (8 * (len - 4)), 0)
        }
        1.. => {
            let [a, b, c] = array![3, |i| u64::from(bytes[i * (len - 1) / 2])];
            (a | b << (8 * ((len - 1) / 2)) | c << (8 * (len - 1)), 0)
        }
        0 => (0, 0),
    };
    u128::from(high) << 64 | u128::from(low)
}

/// The inverse of [`zero_padded`], by two stores that overlap.
#[inline(always)]
pub fn write_start(value: u128, bytes: &mut [u8]) {
    let (len, low, high) = (bytes.len(), value as u64, (value >> 64) as u64);
    match len {
        8.. => {
            let (up, down) = (4 * (16 - len), 4 * (len - 8));
            put(bytes, low.to_le_bytes());
            put(bytes.after_mut(len - 8), (high << up << up | low >> down >> down).to_le_bytes());
        }
        4.. => {
            put(bytes, (low as u32).to_le_bytes());
            put(bytes.after_mut(len - 4), ((low >> (8 * (len - 4))) as u32).to_le_bytes());
        }
        1.. => each!(3, |i| bytes[i * (len - 1) / 2] = (low >> (8 * (i * (len - 1) / 2))) as u8),
        0 => {}
    }
}

/// Zeroes with wide stores that the optimiser may not remove.
#[inline(always)]
pub fn wipe(secret: &mut [u8]) {
    secret.fill(0);
    zeroize::optimization_barrier(secret);
}

/// The bytes after the last whole block.
#[inline(always)]
pub fn excess(len: usize, block_len: usize) -> usize {
    // Dividing by a length known only at run time costs as much as encrypting a block.
    if block_len & (block_len - 1) == 0 { len & (block_len - 1) } else { len % block_len }
}
