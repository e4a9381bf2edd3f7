package raster

import (
	"image"

	"github.com/scatter/scatter/internal/srgb"
)

// light is srgb.Linear in integers, which add up faster and to the same sum in any order.
var light = func() (table [256]uint32) {
	for v := range table {
		table[v] = uint32(float32(srgb.Linear(uint8(v))*lightUnit) + 0.5)
	}
	return table
}()

const lightUnit = 1 << 20

// Halve returns the next mipmap of a picture. Its alpha is the mean of weight[alpha], and its colour is the mean
// light under that weight, so that the colour of a hole never tints a leaf.
func Halve(src *image.NRGBA, weight *[256]uint8) *image.NRGBA {
	width, height := src.Rect.Dx(), src.Rect.Dy()
	dst := image.NewNRGBA(image.Rect(0, 0, (width+1)/2, (height+1)/2))
	for y := range dst.Rect.Dy() {
		upper, lower := src.Pix[2*y*src.Stride:], src.Pix[min(2*y+1, height-1)*src.Stride:]
		out := dst.Pix[y*dst.Stride:]
		for x := range dst.Rect.Dx() {
			left, right := 8*x, 4*min(2*x+1, width-1)
			a, b, c, d := [4]uint8(upper[left:]), [4]uint8(upper[right:]), [4]uint8(lower[left:]), [4]uint8(lower[right:])
			wa, wb, wc, wd := uint32(weight[a[3]]), uint32(weight[b[3]]), uint32(weight[c[3]]), uint32(weight[d[3]])
			sum := wa + wb + wc + wd
			texel := (*[4]uint8)(out[4*x:])
			*texel = a
			texel[3] = uint8((sum + 2) / 4)
			if sum == 0 || a == b && a == c && a == d {
				continue
			}
			share := 1 / float32(sum*lightUnit)
			for i := range 3 {
				texel[i] = srgb.Byte(float32(light[a[i]]*wa+light[b[i]]*wb+light[c[i]]*wc+light[d[i]]*wd) * share)
			}
		}
	}
	return dst
}

// AsIs is the table of alphas that changes none.
var AsIs = func() (table [256]uint8) {
	for v := range table {
		table[v] = uint8(v)
	}
	return table
}()

// Histogram counts a picture's texels by their alpha.
func Histogram(picture *image.NRGBA) (counts [256]int) {
	for y := range picture.Rect.Dy() {
		row := picture.Pix[y*picture.Stride:][:4*picture.Rect.Dx()]
		for x := 3; x < len(row); x += 4 {
			counts[row[x]]++
		}
	}
	return counts
}

// KeepCoverage returns the least alpha that must count as solid for a mipmap to cover as much as its mean alpha says.
// With a plain cut at a half, thin leaves would vanish level by level.
func KeepCoverage(counts *[256]int) (least int) {
	wanted := 0
	for alpha, count := range counts {
		wanted += alpha * count
	}
	covered, best := 0, wanted
	least = 128
	for alpha := 255; alpha > 0; alpha-- {
		covered += 255 * counts[alpha]
		if miss := max(covered-wanted, wanted-covered); miss < best || miss == best && alpha >= 128 {
			least, best = alpha, miss
		}
	}
	return least
}

// CutAtHalf returns the table that stretches alphas so that those from least up, and no others, pass a cut at 0.5.
func CutAtHalf(least int) (table [256]uint8) {
	for alpha := range table {
		if alpha < least {
			table[alpha] = uint8(alpha * 128 / least)
		} else {
			table[alpha] = uint8(255 - (255-alpha)*127/max(255-least, 1))
		}
	}
	return table
}
