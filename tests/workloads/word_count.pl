# SPDX-License-Identifier: GPL-2.0
# Workload for perl: regular expressions, hashes, sorting and calls.
# The argument is the iteration count.
sub fibonacci { my $n = shift; $n < 2 ? $n : fibonacci($n - 1) + fibonacci($n - 2) }

open my $header, '<', '/usr/include/elf.h' or die "elf.h: $!";
my @lines = <$header>;
for (1 .. $ARGV[0]) {
	my %counts;
	for my $line (@lines) {
		$counts{ lc $1 }++ while $line =~ /([A-Za-z_]\w+)/g;
		$counts{ $line =~ s/0x([[:xdigit:]]+)/sprintf '%.2f', hex($1) \/ 3/ger }++;
	}
	my @sorted_words = sort { $counts{$b} <=> $counts{$a} or $a cmp $b } keys %counts;
	print join(' ', @sorted_words[0 .. 2], unpack('H*', pack 'N', fibonacci(19))), "\n";
}
