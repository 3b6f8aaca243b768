/* SPDX-License-Identifier: GPL-2.0 */
#ifndef __PERF_EHABI_FILE_IDENTITY_H
#define __PERF_EHABI_FILE_IDENTITY_H

struct dso;
struct ehabi_image;

enum ehabi_identity {
	EHABI_IDENTITY_RECORDED,
	EHABI_IDENTITY_UNKNOWN,
	EHABI_IDENTITY_CHANGED,
};

enum ehabi_identity ehabi_image__identify(const struct ehabi_image *image, struct dso *dso);

#endif /* __PERF_EHABI_FILE_IDENTITY_H */
