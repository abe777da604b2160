mkdir src
printf '[package]\nname = "m"\nversion = "0.1.0"\nedition = "2021"\n' >Cargo.toml
cat >src/lib.rs <<'END'
#[test] fn good_add() {}
#[test] #[ignore] fn good_later() {}
#[test] fn bad_sub() { assert_eq!(1, 2) }
#[test] fn noisy() { println!("{}", std::fs::read_to_string(std::env::var("NOISE").unwrap()).unwrap()) }
END
export RUST_BACKTRACE=0
capture cargo-pass 'cargo test good'
capture cargo-fail 'cargo test'
capture cargo-q-fail 'cargo test -q'
capture cargo-no-match 'cargo test typo'
capture cargo-noisy 'cargo test noisy -- --nocapture'
terminal cargo-tty-fail 'cargo test'
echo 'fn broken() { absent() }' >>src/lib.rs
capture cargo-broken 'cargo test'
