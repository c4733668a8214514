; RUN: -passes=ipsccp<no-func-spec>
; VERDICT: inconclusive unsupported
; STATS
; What loses its last use goes too, unless it has an effect. What never had a use is not this pass's to remove.
@cell = global i8 0

declare i8 @pure(i8) memory(read) nounwind willreturn
declare i8 @writes(i8) nounwind willreturn
declare i8 @unwinds(i8) memory(read) willreturn

define i8 @entry(i8 noundef %x) {
  %unused = add i8 %x, 1
  %shared = xor i8 %x, 5
  %plain = load i8, ptr @cell
  %volatile = load volatile i8, ptr @cell
  %atomic = load atomic i8, ptr @cell acquire, align 1
  %pure = call i8 @pure(i8 %plain)
  %writes = call i8 @writes(i8 %x)
  %unwinds = call i8 @unwinds(i8 %x)
  %bundled = call i8 @pure(i8 %x) [ "tag"() ]
  %bits = call i8 @llvm.ctpop.i8(i8 %shared)
  %a = xor i8 %volatile, %atomic
  %b = xor i8 %a, %pure
  %c = xor i8 %b, %writes
  %d = xor i8 %c, %unwinds
  %e = xor i8 %d, %bundled
  %f = xor i8 %e, %bits
  %slot = alloca i8
  %address = ptrtoint ptr %slot to i8
  %g = xor i8 %f, %address
  %zero = and i8 %g, 0
  %r = sub i8 %zero, %shared
  ret i8 %r
}

; EXPECT:
; applied: ipsccp: @entry: instructions removed: 13
; refused: ipsccp: @entry: arguments not tracked: other modules can call it
; 13 ipsccp - instructions removed
; @cell = global i8 0
;
; declare i8 @pure(i8) #0
;
; declare i8 @writes(i8) #1
;
; declare i8 @unwinds(i8) #2
;
; define i8 @entry(i8 noundef %x) {
;   %unused = add i8 %x, 1
;   %shared = xor i8 %x, 5
;   %volatile = load volatile i8, ptr @cell, align 1
;   %atomic = load atomic i8, ptr @cell acquire, align 1
;   %writes = call i8 @writes(i8 %x)
;   %unwinds = call i8 @unwinds(i8 %x)
;   %bundled = call i8 @pure(i8 %x) [ "tag"() ]
;   %r = sub i8 0, %shared
;   ret i8 %r
; }
;
; declare i8 @llvm.ctpop.i8(i8) #3
;
; attributes #0 = { nounwind willreturn memory(read) }
; attributes #1 = { nounwind willreturn }
; attributes #2 = { willreturn memory(read) }
; attributes #3 = { nocallback nofree nounwind willreturn memory(none) }
