//! A list of values, each in as few bytes as the largest needs.

pub trait Entry:
    Copy + Eq + Default + Send + Sync + std::ops::BitXor<Output = Self> + Into<u32>
{
    fn truncated(value: u32) -> Self;

    #[inline(always)]
    fn index(self) -> usize {
        self.into() as usize
    }
}

macro_rules! entries {
    ($($width:ty),*) => {$(
        impl Entry for $width {
            #[inline(always)]
            fn truncated(value: u32) -> Self {
                value as $width
            }
        }
    )*};
}

entries!(u8, u16, u32);

pub enum Entries {
    Bytes(Vec<u8>),
    Halves(Vec<u16>),
    Words(Vec<u32>),
}

macro_rules! at_any_width {
    ($entries:expr, $values:ident => $body:expr) => {
        match $entries {
            Entries::Bytes($values) => $body,
            Entries::Halves($values) => $body,
            Entries::Words($values) => $body,
        }
    };
}

pub(super) use at_any_width;

impl Entries {
    pub fn len(&self) -> usize {
        at_any_width!(self, values => values.len())
    }

    pub fn get(&self, heap: usize) -> usize {
        at_any_width!(self, values => values[heap].index())
    }

    pub fn push(&mut self, value: usize) {
        fn widened<T: Copy, U: From<T>>(values: &[T]) -> Vec<U> {
            values.iter().map(|&value| value.into()).collect()
        }
        match self {
            Entries::Bytes(values) if value <= u8::MAX.into() => return values.push(value as u8),
            Entries::Halves(values) if value <= u16::MAX.into() => {
                return values.push(value as u16);
            }
            Entries::Words(values) => return values.push(value as u32),
            Entries::Bytes(values) => *self = Entries::Halves(widened(values)),
            Entries::Halves(values) => *self = Entries::Words(widened(values)),
        }
        self.push(value);
    }
}
