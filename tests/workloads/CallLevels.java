// SPDX-License-Identifier: GPL-2.0
import java.util.TreeMap;

/** Workload for OpenJDK: a known call chain, strings and maps. The argument is the iteration count. */
public class CallLevels {
	static int checksum;

	static void spin(int count) {
		for (int i = 0; i < count; i++)
			checksum = (checksum * 3 + i) & 0xffff;
	}

	static void inner(int count) { spin(count); checksum++; }
	static void middle(int count) { inner(count); checksum++; }

	static void outer() {
		for (int i = 0; i < 300; i++)
			middle(20);
	}

	static int countWords(int round) {
		TreeMap<String, Double> words = new TreeMap<>();

		for (int i = 0; i < 50; i++)
			words.put(Integer.toHexString(round * i).concat(":").repeat(3), Math.sin(i));
		return words.keySet().toString().length();
	}

	public static void main(String[] arguments) {
		for (int round = 0; round < Integer.parseInt(arguments[0]); round++) {
			outer();
			checksum += countWords(round);
		}
	}
}
