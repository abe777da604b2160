mkdir src
printf '[package]\nname = "m"\nversion = "0.1.0"\nedition = "2021"\n' >Cargo.toml
cat >src/lib.rs <<'END'
#[test] fn good_add() {}
#[test] #[ignore] fn good_later() {}
#[test] fn bad_sub() { assert_eq!(1, 2) }
#[test] fn wavers() { if std::fs::remove_file("tried").is_err() { std::fs::write("tried", "").unwrap(); panic!("wrong") } }
END
export RUST_BACKTRACE=0
capture nextest-pass 'cargo nextest run good'
capture nextest-fail 'cargo nextest run --no-fail-fast good bad'
capture nextest-flaky 'cargo nextest run --retries 1 good wavers'
capture nextest-no-match 'cargo nextest run --no-tests=pass typo'
terminal nextest-tty-pass 'cargo nextest run good'
