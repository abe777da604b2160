mkdir src tests
printf '[package]\nname = "m"\nversion = "0.1.0"\nedition = "2021"\n' >Cargo.toml
printf '/// ```\n/// m::add();\n/// ```\npub fn add() {}\nmod sums { #[test] fn adds() {} #[test] #[should_panic] fn stops() { panic!() } }\n' >src/lib.rs
echo '#[test] fn adds() {}' >tests/api.rs
capture cargo-targets-pass 'cargo test'
capture cargo-no-run 'cargo test --no-run'
capture cargo-list 'cargo test -- --list'
