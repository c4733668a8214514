//! The planted faults of ipsccp.

faults! {
    Ipsccp;
}
