//! `optwitness generate`
