//! `optwitness check`
