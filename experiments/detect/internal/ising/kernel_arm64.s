//go:build !purego

#include "go_asm.h"
#include "textflag.h"

// The assembler has no names for these instructions. Their arguments are numbers of vector registers.
#define FADD4(n, m, d) WORD $(0x4e20d400 | m<<16 | n<<5 | d) // d = n + m, in four floats
#define FSUB4(n, m, d) WORD $(0x4ea0d400 | m<<16 | n<<5 | d) // d = n − m
#define FMUL4(n, m, d) WORD $(0x6e20dc00 | m<<16 | n<<5 | d) // d = n·m
#define SCVTF4(n, d)   WORD $(0x4e21d800 | n<<5 | d)         // d = n, from integers to floats

// MLS8 is d −= n·(lane k of m), in eight 16-bit lanes, for k up to 3 and m up to 15.
#define MLS8(n, m, k, d) WORD $(0x6f404000 | k<<20 | m<<16 | n<<5 | d)

// GATHER adds link k of the quad at R3, whose couplings are in V15, to the lanes of V0 to V3 in which its end is +1.
// A test gives −1 in those lanes.
#define GATHER(k) \
	MOVWU  (quad_to+4*k)(R3), R10; \
	ADD    R10<<2, R5, R10;        \
	VLD1R  (R10), [V8.S4];         \
	VCMTST V8.H8, V16.H8, V4.H8;   \
	VCMTST V8.H8, V17.H8, V5.H8;   \
	VCMTST V8.H8, V18.H8, V6.H8;   \
	VCMTST V8.H8, V19.H8, V7.H8;   \
	MLS8(4, 15, k, 0);             \
	MLS8(5, 15, k, 1);             \
	MLS8(6, 15, k, 2);             \
	MLS8(7, 15, k, 3)

// REPLACE takes the charge V24 out of four totals at R11; the sign bits of V6 are the old spins. It then turns the
// four sums in V4 into floats whose sign bits are the new spins, and puts the charge back.
#define REPLACE(offset) \
	VAND  V6.B16, V21.B16, V6.B16; \
	VEOR  V6.B16, V24.B16, V6.B16; \
	FMOVQ (offset)(R11), F7;       \
	FADD4(7, 6, 6);                \
	SCVTF4(4, 4);                  \
	FSUB4(4, 22, 4);               \
	FMUL4(25, 6, 7);               \
	FSUB4(7, 4, 4);                \
	VAND  V4.B16, V21.B16, V7.B16; \
	VEOR  V7.B16, V24.B16, V7.B16; \
	FSUB4(6, 7, 6);                \
	FMOVQ F6, (offset)(R11)

// BALANCE is kernel.balanced for eight lanes, whose top bits become the new spins. V8 has the old ones.
#define BALANCE(offset, bits, sums) \
	VCMTST V8.H8, bits.H8, V5.H8; \
	VSHL   $16, sums.S4, V4.S4;   \
	VUSHR  $16, V4.S4, V4.S4;     \
	VSHL   $16, V5.S4, V6.S4;     \
	REPLACE(offset);              \
	VMOV   V4.B16, V9.B16;        \
	VUSHR  $16, sums.S4, V4.S4;   \
	VMOV   V5.B16, V6.B16;        \
	REPLACE(offset+32);           \
	VTRN2  V4.H8, V9.H8, sums.H8

// DECIDE leaves each lane's own bit if its top bit is set, and 0 otherwise.
#define DECIDE(bits, sums) \
	VCMTST V20.H8, sums.H8, sums.H8; \
	VAND   bits.B16, sums.B16, sums.B16

// func runNEON(k *kernel)
TEXT ·runNEON(SB), NOSPLIT, $0-8
	MOVD k+0(FP), R0
	MOVD (kernel_run+run_updates)(R0), R1
	MOVD (kernel_run+run_updates+8)(R0), R2
	MOVD (kernel_run+run_quads)(R0), R3
	MOVD (kernel_run+run_pushes)(R0), R4
	MOVD kernel_spins(R0), R5
	MOVD kernel_state(R0), R6
	MOVD kernel_cooling(R0), R7
	MOVD kernel_noise(R0), R8
	MOVD kernel_totals(R0), R9
	MOVD $const_multiplier, R13
	MOVD $const_increment, R14
	MOVD $const_noiseTableBytes, R15
	MOVD $·laneBits(SB), R10
	VLD1 (R10), [V16.H8, V17.H8, V18.H8, V19.H8]
	MOVD $0x8000, R10
	VDUP R10, V20.H8
	VSHL $16, V20.S4, V21.S4 // the sign bit of a float
	MOVD $0x46ffff00, R10    // 2·noiseOffset − ½
	VDUP R10, V22.S4
	CBZ  R2, done

node:
	MADD  R13, R14, R6, R6
	MOVBU update_heat(R1), R10
	MOVBU (R7)(R10), R10
	MOVBU update_table(R1), R11
	SUB   R10, R11, R11
	MADD  R15, R8, R11, R11
	LSR   $(64-const_noiseBits), R6, R10
	ADD   R10<<1, R11, R11
	VLD1  (R11), [V0.H8, V1.H8, V2.H8, V3.H8]
	MOVHU update_bias(R1), R10
	VDUP  R10, V4.H8
	VADD  V4.H8, V0.H8, V0.H8
	VADD  V4.H8, V1.H8, V1.H8
	VADD  V4.H8, V2.H8, V2.H8
	VADD  V4.H8, V3.H8, V3.H8
	MOVWU update_quads(R1), R12
	CBZ   R12, gathered

quad:
	FMOVD quad_j(R3), F15
	GATHER(0)
	GATHER(1)
	GATHER(2)
	GATHER(3)
	ADD   $quad__size, R3
	SUB   $1, R12
	CBNZ  R12, quad

gathered:
	MOVWU update_node(R1), R12
	ADD   R12<<2, R5, R12
	CBZ   R4, store
	MOVWU (push_charge+charge_group)(R4), R11
	ADD   R11<<7, R9, R11
	MOVWU (push_charge+charge_amount)(R4), R10
	VDUP  R10, V24.S4
	MOVWU push_gain(R4), R10
	VDUP  R10, V25.S4
	VLD1R (R12), [V8.S4]
	BALANCE(0, V16, V0)
	BALANCE(16, V17, V1)
	BALANCE(64, V18, V2)
	BALANCE(80, V19, V3)
	ADD   $push__size, R4

store:
	DECIDE(V16, V0)
	DECIDE(V17, V1)
	DECIDE(V18, V2)
	DECIDE(V19, V3)
	VORR  V0.B16, V1.B16, V0.B16
	VORR  V2.B16, V3.B16, V2.B16
	VORR  V0.B16, V2.B16, V0.B16
	VADDV V0.S4, V0              // the words have no bit in common
	FMOVS F0, (R12)
	ADD   $update__size, R1
	SUB   $1, R2
	CBNZ  R2, node

done:
	RET
