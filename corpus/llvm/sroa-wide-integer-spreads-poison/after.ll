target datalayout = "n8:16:32:64"

define i16 @entry(i16 %x) {
  %1 = bitcast float 0.000000e+00 to i32
  %slot.sroa.0.0.insert.ext = zext i16 %x to i32
  %slot.sroa.0.0.insert.mask = and i32 %1, -65536
  %slot.sroa.0.0.insert.insert = or i32 %slot.sroa.0.0.insert.mask, %slot.sroa.0.0.insert.ext
  %2 = bitcast i32 %slot.sroa.0.0.insert.insert to float
  %3 = bitcast float %2 to i32
  %slot.sroa.0.2.extract.shift = lshr i32 %3, 16
  %slot.sroa.0.2.extract.trunc = trunc i32 %slot.sroa.0.2.extract.shift to i16
  ret i16 %slot.sroa.0.2.extract.trunc
}
