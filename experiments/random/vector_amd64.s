//go:build !purego

#include "go_asm.h"
#include "textflag.h"

// AVX2 has no 64-bit product, so eight words are held as their low halves in Y0 and their high halves in Y1.

// HALVES fills one vector with the low half of a word, and another with its high half.
#define HALVES(word, low, high) \
	MOVQ         word, AX;      \
	VMOVQ        AX, X0;        \
	VPBROADCASTD X0, low;       \
	VPSRLQ       $32, X0, X0;   \
	VPBROADCASTD X0, high

// PRODUCTS starts to multiply the words by a constant. It leaves the products of the low halves in Y2 (even lanes)
// and Y3 (odd lanes), and the cross terms in Y1.
#define PRODUCTS(low, high) \
	VPSRLQ   $32, Y0, Y3;  \
	VPMULUDQ low, Y0, Y2;  \
	VPMULUDQ low, Y3, Y3;  \
	VPMULLD  low, Y1, Y1;  \
	VPMULLD  high, Y0, Y0; \
	VPADDD   Y0, Y1, Y1

// HIGH_HALVES and LOW_HALVES finish the product.
#define HIGH_HALVES \
	VPSRLQ   $32, Y2, Y4;       \
	VPBLENDD $0xaa, Y3, Y4, Y4; \
	VPADDD   Y4, Y1, Y1

#define LOW_HALVES \
	VPSLLQ   $32, Y3, Y3; \
	VPBLENDD $0xaa, Y3, Y2, Y0

#define XOR_SHIFT_27 \
	VPSRLD $27, Y0, Y2; \
	VPSLLD $5, Y1, Y3;  \
	VPSRLD $27, Y1, Y4; \
	VPXOR  Y2, Y0, Y0;  \
	VPXOR  Y3, Y0, Y0;  \
	VPXOR  Y4, Y1, Y1

// MIX_BUT_LAST is mix up to its last shift, with the low halves still to be finished.
#define MIX_BUT_LAST \
	XOR_SHIFT_27;       \
	PRODUCTS(Y12, Y13); \
	HIGH_HALVES;        \
	LOW_HALVES;         \
	VPSRLD $1, Y1, Y2;  \
	VPXOR  Y2, Y0, Y0;  \
	PRODUCTS(Y14, Y15); \
	HIGH_HALVES

// ID loads one lane's identity. Eight of these are faster than a gather.
#define ID(indices, lane, to) \
	MOVL         (4*lane)(indices)(CX*4), AX; \
	VPBROADCASTD (SI)(AX*4), Y4;              \
	VPBLENDD     $(1<<lane), Y4, to, to

#define IDS(indices, to) \
	MOVL         (indices)(CX*4), AX; \
	VPBROADCASTD (SI)(AX*4), to;      \
	ID(indices, 1, to);               \
	ID(indices, 2, to);               \
	ID(indices, 3, to);               \
	ID(indices, 4, to);               \
	ID(indices, 5, to);               \
	ID(indices, 6, to);               \
	ID(indices, 7, to)

TEXT ·leadingAtPairsAVX2(SB), NOSPLIT, $0-48
	MOVQ         leading+8(FP), DI
	MOVQ         ids+16(FP), SI
	MOVQ         first+24(FP), R8
	MOVQ         second+32(FP), R9
	MOVQ         count+40(FP), DX
	VPBROADCASTQ k+0(FP), Y9
	HALVES($const_golden, Y10, Y11)
	HALVES($const_firstMultiplier, Y12, Y13)
	HALVES($const_secondMultiplier, Y14, Y15)
	XORL         CX, CX

vector:
	IDS(R8, Y2)
	IDS(R9, Y3)
	VPMAXUD    Y2, Y3, Y0
	VPMINUD    Y2, Y3, Y1

	PRODUCTS(Y10, Y11)
	VPADDQ Y9, Y2, Y2
	VPADDQ Y9, Y3, Y3
	HIGH_HALVES
	LOW_HALVES
	MIX_BUT_LAST
	VPSRLD $27, Y1, Y2
	VPXOR  Y2, Y1, Y1

	VMOVDQU Y1, (DI)(CX*4)
	ADDQ    $8, CX
	CMPQ    CX, DX
	JLT     vector
	VZEROUPPER
	RET

TEXT ·fillHalvesAVX2(SB), NOSPLIT, $0-56
	MOVQ         high+24(FP), DI
	MOVQ         low+32(FP), R8
	MOVQ         rows+40(FP), SI
	MOVQ         count+48(FP), DX
	VPBROADCASTQ start+0(FP), Y9
	HALVES(step+8(FP), Y10, Y11)
	HALVES($const_firstMultiplier, Y12, Y13)
	HALVES($const_secondMultiplier, Y14, Y15)
	MOVQ         strataBits+16(FP), AX
	VMOVD        AX, X7
	VPBROADCASTD X7, Y7
	NEGL         AX
	ADDL         $32, AX
	VMOVD        AX, X8
	VPBROADCASTD X8, Y8
	XORL         CX, CX

vector:
	VMOVDQU (SI)(CX*4), Y5
	VMOVDQA Y5, Y0
	VPXOR   Y1, Y1, Y1
	PRODUCTS(Y10, Y11)
	VPADDQ  Y9, Y2, Y2
	VPADDQ  Y9, Y3, Y3
	HIGH_HALVES
	LOW_HALVES
	MIX_BUT_LAST
	LOW_HALVES
	XOR_SHIFT_27

	// The 96 bits of row, high half and low half move right by strataBits.
	VPSRLVD Y7, Y0, Y0
	VPSLLVD Y8, Y1, Y2
	VPOR    Y2, Y0, Y0
	VPSRLVD Y7, Y1, Y1
	VPSLLVD Y8, Y5, Y2
	VPOR    Y2, Y1, Y1

	VMOVDQU Y0, (R8)(CX*4)
	VMOVDQU Y1, (DI)(CX*4)
	ADDQ    $8, CX
	CMPQ    CX, DX
	JLT     vector
	VZEROUPPER
	RET
