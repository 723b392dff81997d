//go:build !purego

#include "go_asm.h"
#include "textflag.h"

// Packed to bytes, the replicas with bit 1 clear are in the low half of a vector, and the others in the high half.
// This orders each half, so that only EXCHANGE is left to do.
DATA transpose<>+0(SB)/8, $0x0d090c0805010400
DATA transpose<>+8(SB)/8, $0x0f0b0e0a07030602
DATA transpose<>+16(SB)/8, $0x0d090c0805010400
DATA transpose<>+24(SB)/8, $0x0f0b0e0a07030602
GLOBL transpose<>(SB), RODATA|NOPTR, $32

// AHEAD is how many bytes of quads are fetched early. The processor's own prefetching stops at the end of a page.
#define AHEAD 2048

// START loads the kernel at DI into registers.
#define START \
	MOVQ (kernel_run+run_updates)(DI), R8;   \
	MOVQ (kernel_run+run_updates+8)(DI), R9; \
	MOVQ (kernel_run+run_quads)(DI), SI;     \
	MOVQ (kernel_run+run_pushes)(DI), R12;   \
	MOVQ kernel_spins(DI), R10;              \
	MOVQ kernel_state(DI), R11;              \
	MOVQ kernel_cooling(DI), BX;             \
	MOVQ $const_multiplier, R13;             \
	MOVQ $const_increment, R14

// GATHER adds link n of the quad at SI to the lanes of Y0 and Y1 in which its end is +1.
#define GATHER(n) \
	MOVL         (quad_to+4*n)(SI), AX; \
	VPBROADCASTW (quad_j+2*n)(SI), Y2;  \
	VPBROADCASTD (R10)(AX*4), Y3;       \
	VPAND        Y3, Y14, Y4;           \
	VPAND        Y3, Y13, Y3;           \
	VPSIGNW      Y4, Y2, Y4;            \
	VPSIGNW      Y3, Y2, Y3;            \
	VPADDW       Y4, Y0, Y0;            \
	VPADDW       Y3, Y1, Y1

// KICKS steps the generator, and points DX at the noise for the update at R8.
#define KICKS \
	IMULQ   R13, R11;                       \
	ADDQ    R14, R11;                       \
	MOVBLZX update_heat(R8), AX;            \
	MOVBLZX (BX)(AX*1), AX;                 \
	MOVBLZX update_table(R8), DX;           \
	SUBL    AX, DX;                         \
	IMUL3Q  $const_noiseTableBytes, DX, DX; \
	ADDQ    kernel_noise(DI), DX;           \
	MOVQ    R11, AX;                        \
	SHRQ    $(64-const_noiseBits), AX;      \
	LEAQ    (DX)(AX*2), DX

// EXCHANGE swaps bits 2, 3, 6, 7, … of AX with bits 16, 17, 20, 21, …. Across a vector's halves that costs more.
#define EXCHANGE \
	MOVL   AX, DX;          \
	SHRL   $14, DX;         \
	XORL   AX, DX;          \
	ANDL   $0xcccc, DX;     \
	IMUL3L $0x4001, DX, DX; \
	XORL   DX, AX

// REPLACE takes the charge Y6 out of eight totals at DX; the sign bits of Y2 are the old spins. It then turns eight
// sums into floats whose sign bits are the new spins, and puts the charge back.
#define REPLACE(offset, sums) \
	VPAND     Y2, Y10, Y2;    \
	VPXOR     Y2, Y6, Y2;     \
	VADDPS    offset(DX), Y2, Y2; \
	VCVTDQ2PS sums, sums;     \
	VSUBPS    Y9, sums, sums; \
	VMULPS    Y2, Y7, Y3;     \
	VSUBPS    sums, Y3, sums; \
	VPAND     sums, Y10, Y3;  \
	VPXOR     Y3, Y6, Y3;     \
	VSUBPS    Y3, Y2, Y2;     \
	VMOVUPS   Y2, offset(DX)

// BALANCE is kernel.balanced for 16 lanes, whose top bits become the new spins. Y8 has the old ones.
#define BALANCE(offset, bits, sums) \
	VPAND    Y8, bits, Y5;      \
	VPCMPEQW Y5, bits, Y5;      \
	VPSLLD   $16, sums, Y4;     \
	VPSRLD   $16, Y4, Y4;       \
	VPSRLD   $16, sums, sums;   \
	VPSLLD   $16, Y5, Y2;       \
	REPLACE(offset, Y4);        \
	VMOVDQA  Y5, Y2;            \
	REPLACE(offset+32, sums);   \
	VPSRLD   $16, Y4, Y4;       \
	VPBLENDW $0x55, Y4, sums, sums

// func runAVX2(k *kernel)
TEXT ·runAVX2(SB), NOSPLIT, $0-8
	MOVQ         k+0(FP), DI
	START
	VMOVDQU      ·laneBits+0(SB), Y14
	VMOVDQU      ·laneBits+32(SB), Y13
	VMOVDQU      transpose<>(SB), Y12
	VPCMPEQD     Y10, Y10, Y10
	VPSLLD       $31, Y10, Y10    // the sign bit
	MOVL         $0x46ffff00, AX  // 2·noiseOffset − ½
	VMOVD        AX, X9
	VPBROADCASTD X9, Y9
	TESTQ        R9, R9
	JZ           done

node:
	KICKS
	VPBROADCASTW update_bias(R8), Y0
	VPADDW       32(DX), Y0, Y5
	VPXOR        Y1, Y1, Y1
	MOVL         update_quads(R8), CX
	TESTL        CX, CX
	JZ           gathered

quad:
	PREFETCHT0 AHEAD(SI)
	GATHER(0)
	GATHER(1)
	GATHER(2)
	GATHER(3)
	ADDQ $quad__size, SI
	DECL CX
	JNZ  quad

gathered:
	VPSIGNW Y13, Y1, Y1 // the lanes of bit 15 saw it as a negative number
	VPADDW  Y5, Y1, Y1
	VPADDW  (DX), Y0, Y0
	MOVL    update_node(R8), CX
	TESTQ   R12, R12
	JNZ     balance

store:
	VPACKSSWB Y1, Y0, Y0
	VPSHUFB   Y12, Y0, Y0
	VPMOVMSKB Y0, AX
	EXCHANGE
	MOVL      AX, (R10)(CX*4)
	ADDQ      $update__size, R8
	DECQ      R9
	JNZ       node

done:
	VZEROUPPER
	RET

balance:
	MOVL         (push_charge+charge_group)(R12), DX
	SHLQ         $7, DX
	ADDQ         kernel_totals(DI), DX
	VBROADCASTSS (push_charge+charge_amount)(R12), Y6
	VBROADCASTSS push_gain(R12), Y7
	VPBROADCASTD (R10)(CX*4), Y8
	BALANCE(0, Y14, Y0)
	BALANCE(64, Y13, Y1)
	ADDQ         $push__size, R12
	JMP          store

// MASKED adds link n of the quad at SI to the lanes of sums in which its end is +1.
#define MASKED(n, mask, sums) \
	MOVL         (quad_to+4*n)(SI), AX; \
	KMOVD        (R10)(AX*4), mask;     \
	VPBROADCASTW (quad_j+2*n)(SI), Z2;  \
	VPADDW       Z2, sums, mask, sums

// func runAVX512(k *kernel)
//
// Its lanes are in the order of the replicas, so that spins are masks. Only the noise is permuted.
TEXT ·runAVX512(SB), NOSPLIT, $0-8
	MOVQ      k+0(FP), DI
	START
	VMOVDQU64 ·laneOfReplica(SB), Z14
	TESTQ     R9, R9
	JZ        done

node:
	KICKS
	VPERMW       (DX), Z14, Z0
	VPBROADCASTW update_bias(R8), Z1
	MOVL         update_quads(R8), CX
	TESTL        CX, CX
	JZ           gathered

quad:
	PREFETCHT0 AHEAD(SI)
	MASKED(0, K1, Z1)
	MASKED(1, K2, Z0)
	MASKED(2, K3, Z1)
	MASKED(3, K4, Z0)
	ADDQ $quad__size, SI
	DECL CX
	JNZ  quad

gathered:
	VPADDW   Z1, Z0, Z0
	VPMOVW2M Z0, K1
	MOVL     update_node(R8), CX
	KMOVD    K1, (R10)(CX*4)
	ADDQ     $update__size, R8
	DECQ     R9
	JNZ      node

done:
	VZEROUPPER
	RET
