// SPDX-License-Identifier: GPL-2.0
/*
 * Usage: socket_client SOCKET COUNT REQUEST
 *
 * A client for any server that listens on a UNIX socket and closes the connection after
 * replying. Prints the last reply.
 */
#include <err.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/socket.h>
#include <sys/un.h>
#include <unistd.h>

int main(int argc, char **argv)
{
	struct sockaddr_un address = { .sun_family = AF_UNIX };
	static char reply[65536];

	if (argc != 4)
		errx(2, "usage: socket_client SOCKET COUNT REQUEST");
	snprintf(address.sun_path, sizeof(address.sun_path), "%s", argv[1]);

	for (int remaining = atoi(argv[2]); remaining--;) {
		int socket_fd = socket(AF_UNIX, SOCK_STREAM, 0);
		ssize_t size;

		if (connect(socket_fd, (struct sockaddr *)&address, sizeof(address)) ||
		    write(socket_fd, argv[3], strlen(argv[3])) < 0)
			err(1, "%s", argv[1]);
		while ((size = read(socket_fd, reply, sizeof(reply))) > 0) {
			if (!remaining)
				fwrite(reply, 1, size, stdout);
		}
		close(socket_fd);
	}
	return 0;
}
