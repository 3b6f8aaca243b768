// SPDX-License-Identifier: GPL-2.0
//! Spins in a callback of a generic function of the standard library.

extern "C" {
    fn spin();
}

#[no_mangle]
#[inline(never)]
fn get_sort_key(number: &u32) -> u32 {
    unsafe { spin() };
    !number
}

#[no_mangle]
#[inline(never)]
fn sort_numbers() {
    let mut numbers: Vec<u32> = (0..3).collect();
    numbers.sort_by_key(get_sort_key);
    assert_eq!(numbers[0], 2);
}

fn main() {
    sort_numbers();
}
