//! The flags of ipsccp.

flags! {
    ipsccp;
}
