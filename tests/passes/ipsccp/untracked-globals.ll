; RUN: -passes=ipsccp<no-func-spec>
; STATS
; Each is never written here, but only @plain is known to keep its value.
@plain = internal global i8 1
@in_section = internal global i8 1, section "list"
@from_outside = internal externally_initialized global i8 1
@read_narrower = internal global i16 1
@stored_address = internal global i8 1
@holder = global ptr @stored_address

define i8 @entry() {
  %a = load i8, ptr @plain
  %b = load i8, ptr @in_section
  %c = load i8, ptr @from_outside
  %d = load i8, ptr @read_narrower
  %e = load i8, ptr @stored_address
  %ab = xor i8 %a, %b
  %cd = xor i8 %c, %d
  %abcd = xor i8 %ab, %cd
  %r = xor i8 %abcd, %e
  ret i8 %r
}

; EXPECT:
; applied: ipsccp: @entry: instructions removed: 1
; refused: ipsccp: contents of @read_narrower not tracked: it has a use that is no plain load or store of its type
; refused: ipsccp: contents of @stored_address not tracked: it has a use that is no plain load or store of its type
; applied: ipsccp: removed @plain and its stores: it only ever holds one value
; 1 ipsccp - instructions removed
; 1 ipsccp - constant globals removed
; @in_section = internal global i8 1, section "list"
; @from_outside = internal externally_initialized global i8 1
; @read_narrower = internal global i16 1
; @stored_address = internal global i8 1
; @holder = global ptr @stored_address
;
; define i8 @entry() {
;   %b = load i8, ptr @in_section, align 1
;   %c = load i8, ptr @from_outside, align 1
;   %d = load i8, ptr @read_narrower, align 1
;   %e = load i8, ptr @stored_address, align 1
;   %ab = xor i8 1, %b
;   %cd = xor i8 %c, %d
;   %abcd = xor i8 %ab, %cd
;   %r = xor i8 %abcd, %e
;   ret i8 %r
; }
